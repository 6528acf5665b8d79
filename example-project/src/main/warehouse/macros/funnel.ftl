<#-- The funnel, top first: each step's event, and what its users are called in wide tables. -->
<#function funnel_steps>
  <#return [
    {"event": "page_view", "users": "visitors"},
    {"event": "product_view", "users": "product_viewers"},
    {"event": "add_to_cart", "users": "cart_adders"},
    {"event": "checkout", "users": "checkouts"},
    {"event": "purchase", "users": "purchasers"}
  ]>
</#function>

<#-- An event's step number; NULL for an event outside the funnel. -->
<#function funnel_step_number event_name>
  <#local expression = "case ${event_name}">
  <#list funnel_steps() as step>
    <#local expression += " when '${step.event}' then ${step?counter}">
  </#list>
  <#return expression + " end">
</#function>

<#-- The select list of a wide funnel over silver_user_funnel: users a step in any order, and the conversion rate. -->
<#macro funnel_columns>
<#list funnel_steps() as step>
    count(*) filter (where did_${step.event}) as ${step.users},
</#list>
    ${percent('count(*) filter (where did_purchase)', 'count(*) filter (where did_page_view)', 1)} as overall_cvr_pct
</#macro>
