<@each_meta_account table="insights"; insights>
select
    account_id,
    campaign_id,
    ad_id,
    cast(date_start as date) as report_date,
    account_currency as currency,
    impressions,
    clicks,
    spend,
    loaded_at
from ${insights}
</@each_meta_account>
