"""Labelled sentences: public, generated, model-labelled and users' own."""
