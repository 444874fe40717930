"""The theme that all figures share, and the plots of a study and of a simulation."""
