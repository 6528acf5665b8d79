select
    campaign_key,
    platform_source,
    account_id,
    campaign_id,
    campaign_name,
    normalized_campaign_name,
    campaign_status,
    start_date,
    end_date,
    version_number as versions,
    dbt_valid_from as last_changed_at,
    is_deleted,
    dbt_valid_to as deleted_at
from ${ref('paid_media__campaign_scd_int')}
where is_latest
