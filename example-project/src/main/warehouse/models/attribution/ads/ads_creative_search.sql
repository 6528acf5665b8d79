<@config materialized="view"/>
select campaign_id, campaign_name, channel, creative_id, creative_type
from ${ref('ods_campaign_creatives')}
where ${sql.match_all('campaign_name', var('search_words'))}
order by campaign_id, creative_id
