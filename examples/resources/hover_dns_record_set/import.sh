terraform import hover_dns_record_set.mail example.com/@/MX
