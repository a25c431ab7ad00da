terraform import hover_nameservers.example example.com
