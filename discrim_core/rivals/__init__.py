"""Classifiers that assume no Gaussians: logistic regression, nearest neighbours and a user's own."""
