"""Other people's transformers: fetching one, its input table, and a word's vector in each of its passages."""
