<#-- A whole number from 0 to below `bound` that depends only on the seed, the purpose and the bigint `n`.
     It is a cubic in n modulo a prime: the engines' own random() and hash functions would not agree. -->
<#function draw purpose n bound>
  <#local prime = 2147483647>
  <#local state = var('seed')?abs % prime>
  <#list 0..<purpose?length as position>
    <#local state = (state * 31 + "abcdefghijklmnopqrstuvwxyz"?index_of(purpose[position]) + 2) % prime>
  </#list>
  <#local factors = []>
  <#list 1..3 as unused>
    <#local slope = (state * state + 48271) % prime>
    <#local state = (slope * slope + 16807) % prime>
    <#local factors += ["(((${n}) * ${slope} + ${state}) % ${prime})"]>
  </#list>
  <#return "(${factors[0]} * ${factors[1]} % ${prime} * ${factors[2]} % ${prime} % ${bound})">
</#function>

<#-- The option at a position counted from 0. -->
<#function pick position options>
  <#local expression = "case ${position}">
  <#list options as option>
    <#local expression += " when ${option?index} then ${literal(option)}">
  </#list>
  <#return expression + " end">
</#function>

<#-- An id such as u42. -->
<#function id prefix number>
  <#return "'${prefix}' || cast(${number} as ${sql.type_string()})">
</#function>

<#function seconds_after_start seconds>
  <#return sql.date_add('second', seconds, "timestamp '2024-01-01 00:00:00'")>
</#function>
