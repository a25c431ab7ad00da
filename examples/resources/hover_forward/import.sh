terraform import hover_forward.example example.com
