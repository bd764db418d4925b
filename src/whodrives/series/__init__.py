"""Series as the algorithms see them: checked, on one time grid, NaN where missing."""
