"""Lay out a graph and draw it as SVG, for the audit's page and for the site."""
