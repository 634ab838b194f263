"""The campaign's map, and the cards around a level that is scored."""
