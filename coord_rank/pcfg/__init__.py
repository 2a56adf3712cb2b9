"""A latent-variable PCFG after Petrov et al. 2006 and Petrov & Klein 2007, and its chart."""

__all__: list[str] = []
