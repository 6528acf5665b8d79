select
    ${id('camp_', 'campaigns.n')} as campaign_id,
    ${id('Campaign ', 'campaigns.n')} as campaign_name,
    ${channel_of('campaigns.n')} as channel,
    cast(10000 * (1 + ${draw('budget', 'campaigns.n', 20)}) as decimal(18, 2)) as budget,
    date '2024-01-01' as start_date,
    date '2024-02-29' as end_date,
    ${id('cr_', 'campaigns.n * 3 + creatives.n')} as creative_id,
    ${pick('creatives.n', ["text", "image", "video"])} as creative_type
from ${sql.series(0, var('campaigns') - 1)} as campaigns
cross join ${sql.series(0, 2)} as creatives
