"""What a formula means. This is trusted: the kernel judges whatever statement it is handed."""
