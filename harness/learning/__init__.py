"""Numerical structure learning: scores, independence tests and searches on arrays.

Data are arrays of rows by columns, and a variable is a column's index. A *pattern* is a square
boolean matrix: `[i, j]` alone means i -> j, and together with `[j, i]` it means i - j.
"""
