"""Ways to string games together: free play, the journey, and a convention slot."""
