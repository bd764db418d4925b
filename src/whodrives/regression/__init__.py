"""Forecasts by Gaussian-process regression, judged on times that the fit has not seen."""
