<#-- The values of platform_source. Each has a PLATFORM__campaign_snapshot and a PLATFORM__daily_fct. -->
<#function ad_platforms>
  <#return ["google_ads", "meta_ads", "bing_ads", "tiktok_ads", "rtb_house", "insider"]>
</#function>

<#-- The customer id in a Google Ads resource name, such as customers/4102938475/campaigns/20145000001. -->
<#function google_customer_id column>
  <#return "cast(" + sql.regexp_extract(identifier(column), r'^customers/([0-9]+)/', 1) + " as ${sql.type_bigint()})">
</#function>

<#-- Repeats the enclosed SELECT for each Meta Ads account's copy of a table, and unites the results. -->
<#macro each_meta_account table>
<#list ["meta_brand", "meta_shop"] as account>
<#nested source(account, table)>
<#sep>

union all

</#sep>
</#list>
</#macro>

<#-- The measures that every platform's daily fact has, with the same names and types. -->
<#macro totals impressions clicks spend conversions revenue>
    cast(coalesce(sum(${impressions}), 0) as ${sql.type_bigint()}) as impressions,
    cast(coalesce(sum(${clicks}), 0) as ${sql.type_bigint()}) as clicks,
    ${money("coalesce(sum(${spend}), 0)")} as spend,
    ${money("coalesce(sum(${conversions}), 0)")} as conversions,
    ${money("coalesce(sum(${revenue}), 0)")} as revenue,
    max(loaded_at) as loaded_at
</#macro>

<#-- The WHERE clause of a daily fact's incremental run: whole days that are recent enough to be restated, or that
     have a row loaded since the last run. The fact replaces those days, so a withdrawn row goes too. -->
<#macro where_day_may_have_changed report day>
<#if is_incremental()>
where ${day} in (
    select ${day}
    from ${report}
    cross join (select max(report_date) as stored_day, max(loaded_at) as stored_load from ${this}) as watermark
    where stored_day is null
        or loaded_at > stored_load
        or ${day} >= ${sql.date_add('day', "-${var('restatement_days')}", 'stored_day')}
)
</#if>
</#macro>

<#-- Joins `rates`: the rate that held for a currency on a day. -->
<#macro join_usd_rate currency day>
left join ${ref('business__currency_rates_int')} as rates
    on rates.currency = ${currency}
    and rates.valid_from <= ${day}
    and rates.valid_before > ${day}
</#macro>

<#-- An amount in US dollars, after join_usd_rate. Zero is zero in any currency, or none. -->
<#function in_usd amount>
  <#return money("case when ${amount} = 0 then 0 else ${amount} * rates.usd_rate end")>
</#function>
