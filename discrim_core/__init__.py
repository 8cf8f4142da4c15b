"""Exact decision regions and misclassification probabilities for Gaussian classes."""
