<@config unique_key="id" strategy="timestamp" updated_at="changed" target_schema="history"/>
select * from ${source('raw', 'orders')}
