terraform import hover_dns_zone.example example.com
