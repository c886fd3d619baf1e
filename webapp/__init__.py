"""The Django site: one small app per area. It sends jobs by name, and computes nothing long."""
