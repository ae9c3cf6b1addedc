"""Speed, memory and quality, each beside a peer or a baseline in one run. docs/performance.md has the figures."""
