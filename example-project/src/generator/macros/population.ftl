<#function ad_users>
  <#return (var('ad_events') / 10)?ceiling>
</#function>

<#function product_users>
  <#return (var('product_sessions') / 3)?ceiling>
</#function>

<#function channel_of campaign>
  <#return pick("${campaign} % 4", ["google", "wechat", "douyin", "weibo"])>
</#function>

<#-- Of 100 ad events, 70 are impressions, 25 clicks and 5 conversions. -->
<#function ad_event_type n>
  <#local roll = draw('type', n, 100)>
  <#return "case when ${roll} < 70 then 'impression' when ${roll} < 95 then 'click' else 'conversion' end">
</#function>

<#function is_treated user>
  <#return draw('variant', user, 2) + " = 1">
</#function>
