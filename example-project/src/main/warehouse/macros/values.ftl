<#-- Text of any length, typed alike on every engine. -->
<#function as_text expression>
  <#return "cast(${expression} as ${sql.type_string()})">
</#function>

<#-- An exact amount of money, wide enough for micros. -->
<#function money expression>
  <#return "cast(${expression} as decimal(24, 6))">
</#function>

<#-- Millionths of a currency unit as money. It multiplies, because decimal division rounds on some engines. -->
<#function from_micros expression>
  <#return money("cast(${expression} as decimal(24, 0)) * 0.000001")>
</#function>

<#-- Money from text that nobody validated; NULL unless it is a plain number. -->
<#function money_or_null text>
  <#return money(sql.regexp_extract(text, r'^(-?[0-9]{1,18}([.][0-9]+)?)$', 1))>
</#function>

<#-- part / whole as a rounded percentage; NULL where the whole is 0. -->
<#function percent part whole places>
  <#return sql.round(sql.safe_divide("100 * (${part})", whole), places)>
</#function>

<#-- A sort key that orders text by its bytes. PostgreSQL would otherwise break ties by the server's locale. -->
<#function bytewise column>
  <#return (target.engine == "postgres")?then(column + ' collate "C"', column)>
</#function>
