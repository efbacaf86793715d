"""False and true replies, made from the business's own data, that measure its checking model."""
