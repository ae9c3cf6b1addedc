"""The arithmetic behind the Learn page. Every figure comes from the real engine, on texts small enough to wait for."""
