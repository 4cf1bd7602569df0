"""Random-effects Bayesian model selection (Stephan et al. 2009; Rigoux et al. 2014)."""
