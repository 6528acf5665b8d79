<#macro versions platform account status="campaign_status" dated=false>
    select
        ${as_text(literal(platform))} as platform_source,
        ${as_text(account)} as account_id,
        ${as_text('campaign_id')} as campaign_id,
        campaign_name,
        ${as_text(status)} as campaign_status,
        ${dated?then('start_date', 'cast(null as date)')} as start_date,
        ${dated?then('end_date', 'cast(null as date)')} as end_date,
        dbt_scd_id,
        dbt_valid_from,
        dbt_valid_to
    from ${ref(platform + '__campaign_snapshot')}
</#macro>
with versions as (
    <@versions platform="google_ads" account="customer_id" dated=true/>
    union all
    <@versions platform="meta_ads" account="account_id" dated=true/>
    union all
    <@versions platform="bing_ads" account="account_id"/>
    union all
    <@versions platform="tiktok_ads" account="advertiser_id"/>
    union all
    <@versions platform="rtb_house" account="advertiser_id"/>
    union all
    <@versions platform="insider" account="partner_name" status="null" dated=true/>
),

-- Ids may collide across platforms, so a campaign is a platform and an id.
sequenced as (
    select
        *,
        row_number() over (partition by platform_source, campaign_id order by dbt_valid_from) as version_number,
        lead(dbt_valid_from) over (partition by platform_source, campaign_id order by dbt_valid_from) as next_valid_from
    from versions
)

select
    ${sql.surrogate_key(['sequenced.platform_source', 'dbt_scd_id'])} as campaign_version_key,
    ${sql.surrogate_key(['sequenced.platform_source', 'campaign_id'])} as campaign_key,
    sequenced.platform_source,
    account_id,
    campaign_id,
    sequenced.campaign_name,
    coalesce(mapping.normalized_name, sequenced.campaign_name) as normalized_campaign_name,
    campaign_status,
    start_date,
    end_date,
    version_number,
    dbt_valid_from,
    dbt_valid_to,
    next_valid_from,
    next_valid_from is null as is_latest,
    next_valid_from is null and dbt_valid_to is not null as is_deleted
from sequenced
left join ${ref('campaign_normalization_long')} as mapping
    on mapping.platform_source = sequenced.platform_source
    and mapping.campaign_name = sequenced.campaign_name
