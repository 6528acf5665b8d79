select user_id, amount from ${source('raw', 'events')} where amount > 0
