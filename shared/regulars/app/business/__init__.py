"""The business and its catalog: publishing, editing and importing."""
