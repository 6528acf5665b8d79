select * from ${ref('merged')} where total < 0
