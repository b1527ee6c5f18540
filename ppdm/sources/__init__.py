"""Named datasets and generators."""
