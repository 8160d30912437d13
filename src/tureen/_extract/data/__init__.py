"""What a page holds for programs: metadata, microdata, JSON in scripts, and XML as dicts."""
