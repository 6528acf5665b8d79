<@config unique_key="id" strategy="timestamp" updated_at="changed" pre_hook="set time zone 'America/New_York'"/>
select * from ${source('raw', 'prices')}
