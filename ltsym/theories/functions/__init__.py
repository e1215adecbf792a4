"""Functions of one real number, beyond those that the normal form is built on."""
