"""The settings: their schema, their layers, and the expressions in them."""
