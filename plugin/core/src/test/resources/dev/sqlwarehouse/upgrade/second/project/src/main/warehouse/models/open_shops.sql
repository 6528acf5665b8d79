select id, town from ${source('raw', 'shops')} where town is not null
