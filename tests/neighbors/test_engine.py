import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial import KDTree

import naive
from whodrives import Embedding, InputError
from whodrives.neighbors import (
    States,
    build_tree,
    count_within,
    lookup,
    nearest,
    nested_nearest,
    rank_among,
    search,
)
from whodrives.neighbors.gaps import moments_across_gaps
from whodrives.neighbors.groups import search_groups
from whodrives.neighbors.job import theiler_window
from whodrives.neighbors.ties import seats
from whodrives.neighbors.tree import leaf_order

quick = settings(max_examples=40, deadline=None, derandomize=True, database=None)


@st.composite
def clouds(draw, most=700):
    """Points on a binary lattice, fine or coarse, so that distances and their ties are exact."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    n, dimension = draw(st.integers(30, most)), draw(st.integers(1, 6))
    levels = draw(st.sampled_from([1, 4, 2**20]))
    points = np.round(rng.normal(size=(n, dimension)) * levels) / levels
    points[rng.random(points.shape) < draw(st.sampled_from([0, 0.9]))] = 0
    return points, np.cumsum(rng.choice([1, 1, 1, 5], n)), draw(st.integers(0, 8))


@pytest.mark.parametrize("in_groups", [False, True])
@quick
@given(clouds(), st.integers(1, 12), st.booleans())
def test_search_matches_brute_force(in_groups, cloud, k, chebyshev):
    points, times, theiler = cloud
    tree = build_tree(points, times, chebyshev=chebyshev)
    expected = naive.nearest(naive.squared_distances(points, times, theiler, chebyshev), times, k)
    order = tree.rows if in_groups else None
    found = nearest(tree, points, times, k, theiler=theiler, order=order, often=in_groups)
    np.testing.assert_array_equal(found, expected)


@pytest.mark.parametrize("decimals", [15, 2, 1])
def test_groups_agree_with_single_queries_where_distances_differ_by_rounding(decimals):
    points, times = np.random.default_rng(0).normal(size=(5003, 3)).round(decimals), np.arange(5003)
    tree, queries = build_tree(points, times), times[1000:]
    for rule in {"theiler": 7}, {"reach": 900}:
        alone = nearest(tree, points[queries], queries, 20, **rule)
        order = leaf_order(tree, queries)
        grouped = nearest(tree, points[queries], queries, 20, order=order, **rule)
        np.testing.assert_array_equal(grouped, alone)


def test_a_group_leaves_only_tied_queries_open():
    points, times = np.random.default_rng(0).normal(size=(300, 2)), np.arange(300)
    points[:3] = [[50, 0], [49, 0], [51, 0]]
    found = search.Neighbors(np.empty((300, 2), np.int64), np.empty((300, 2)))
    job = search.Job(points, times, 0, 0)
    assert search_groups(build_tree(points, times), job, times, found).tolist() == [0]


@pytest.mark.parametrize(("n", "dimension"), [(4500, 2), (1200, 30)])
def test_deep_trees_and_wide_points_match_brute_force(n, dimension):
    points, times = np.random.default_rng(0).normal(size=(n, dimension)), np.arange(n)
    squared = naive.squared_distances(points, times, 3)
    tree = build_tree(points, times)
    found = nearest(tree, points, times, 5, theiler=3, workers=2)
    np.testing.assert_array_equal(found.rows, np.argsort(squared)[:, :5])
    counts = count_within(tree, points, times, np.array([dimension]), theiler=3)
    np.testing.assert_array_equal(counts[:, 0], (squared < dimension).sum(axis=1))


@quick
@given(clouds(), st.booleans())
def test_counts_match_brute_force(cloud, chebyshev):
    points, times, theiler = cloud
    radii, queries = np.array([0, 0.25, 1, 1, 4, 1000]), np.arange(0, len(times), 3)
    tree = build_tree(points, times, chebyshev=chebyshev)
    squared = naive.squared_distances(points, times, theiler, chebyshev)[queries]
    counts = count_within(tree, points, times, radii, theiler=theiler, queries=queries)
    np.testing.assert_array_equal(counts, (squared[..., None] < radii).sum(axis=1))


@quick
@given(clouds(most=80))
def test_ranks_match_brute_force(cloud):
    points, times, theiler = cloud
    others = naive.nearest(naive.squared_distances(points[::-1], times, theiler), times, 4)[0]
    ranks = naive.ranks(naive.squared_distances(points, times, theiler))
    found = rank_among(build_tree(points, times), points, times, others, theiler=theiler)
    np.testing.assert_allclose(found, np.take_along_axis(ranks, others, axis=1).mean(axis=1))


@quick
@given(clouds(most=200))
def test_nested_search_matches_brute_force(cloud):
    points, times, theiler = cloud
    counts = range(2, points.shape[1] + 2)
    for k, found in zip(
        counts, nested_nearest(points, times, counts, theiler=theiler), strict=True
    ):
        squared = naive.squared_distances(points[:, : k - 1], times, theiler)
        np.testing.assert_array_equal(found, naive.nearest(squared, times, k))


def test_nested_search_of_many_coordinates_matches_brute_force():
    points, times = np.random.default_rng(0).integers(-99, 99, (701, 200)) * 1.0, np.arange(701)
    queries = np.arange(0, 701, 7)
    tables = nested_nearest(points, times, [3] * 200, theiler=2, queries=queries)
    for dimension in 1, 2, 30:
        expected = naive.nearest(naive.squared_distances(points[:, :dimension], times, 2), times, 3)
        np.testing.assert_array_equal(tables[dimension - 1], np.array(expected)[:, queries])


@pytest.mark.parametrize("n", [5, 16, 1001])
def test_moments_are_plain_means(n):
    *estimates, truth = np.random.default_rng(0).normal(size=(3, n))
    estimates = np.array(estimates)
    expected = np.mean([estimates, estimates**2, estimates * truth], axis=2)
    np.testing.assert_allclose(lookup.moments(estimates, truth), expected, rtol=0, atol=1e-14)


@pytest.mark.parametrize("theiler", [0, 3, 40])
@pytest.mark.parametrize("times", [np.arange(5, 35), np.r_[0:10, 12:30, 90]])
def test_a_theiler_window_holds_the_rows_that_are_near_in_time(times, theiler):
    for row, (start, stop) in enumerate(theiler_window(times, np.arange(len(times)), theiler)):
        assert np.flatnonzero(abs(times - times[row]) <= theiler).tolist() == [*range(start, stop)]


def test_rare_events_among_zeros_need_no_full_scan():
    n = 20_000
    points, times = np.random.default_rng(0).poisson(0.1, (n, 8)) * 1.0, np.arange(n)
    found = search.Neighbors(np.empty((n, 9), np.int64), np.empty((n, 9)))
    job = search.Job(points, times, 0, 0)
    assert search._search_tree(build_tree(points, times), job, times, found) < 50 * n


def test_no_neighbour_comes_from_inside_the_window():
    points, times = np.random.default_rng(0).normal(size=(60, 2)), np.arange(60)
    with pytest.raises(InputError, match="Theiler window of 40"):
        nearest(build_tree(points, times), points, times, 3, theiler=40)


def test_identical_points_need_no_full_scan_and_do_not_lean_on_time():
    n = 50_000
    points, times = np.zeros((n, 3)), np.arange(n)
    found = search.Neighbors(np.empty((n, 4), np.int64), np.empty((n, 4)))
    job = search.Job(points, times, 0, 0)
    assert search._search_tree(build_tree(points, times), job, times, found) < 20 * n
    assert abs(np.corrcoef(found.rows[:, 0], times)[0, 1]) < 0.02
    assert len(np.unique(seats(times))) == n


def test_a_tree_built_in_parts_on_threads_is_exact():
    points, times = np.random.default_rng(0).normal(size=(70_001, 3)), np.arange(70_001)
    found = nearest(build_tree(points, times, workers=2), points, times, 4, workers=2)
    np.testing.assert_array_equal(found.rows, KDTree(points).query(points, 5)[1][:, 1:])


@pytest.mark.parametrize("missing", [0, 0.05, 0.4])
def test_moments_across_gaps_match_a_search_among_each_series_own_rows(missing):
    rng = np.random.default_rng(0)
    states = States.of(np.round(4 * rng.normal(size=200)), Embedding.uniform(2), theiler=3)
    blocks = rng.normal(size=(2, 200, 16))
    blocks[rng.random(blocks.shape) < missing] = np.nan
    means, counts = moments_across_gaps(states, 3, blocks, missing)
    for number, series in enumerate(np.hstack(blocks).T):
        own = states.take(np.flatnonzero(~np.isnan(series[states.times])))
        truth = (series[own.times] - series[own.times].mean()) / series[own.times].std()
        found = naive.nearest(naive.squared_distances(own.points, own.times, 3), own.times, 3)
        guess = lookup.estimate(search.Neighbors(*map(np.ascontiguousarray, found)), truth)
        expected = [guess.mean(), np.mean(guess**2), np.mean(guess * truth)]
        np.testing.assert_allclose(means[:, number], expected, atol=1e-12)
        assert counts[number] == len(own)
