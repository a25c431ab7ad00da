# For a zone with record_sets
terraform import hover_dns_zone.example example.com/record_sets

# For a zone with records
terraform import hover_dns_zone.example example.com
