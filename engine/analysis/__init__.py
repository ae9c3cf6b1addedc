"""What pages and the API ask of runs: neighbours, ratios, ranks, comparisons and projections."""
