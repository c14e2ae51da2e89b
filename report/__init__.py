"""Results to tables, plots and self-contained pages."""
