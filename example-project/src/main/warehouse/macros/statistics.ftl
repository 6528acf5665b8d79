<#-- The two-sided p-value of a standard normal z, by Abramowitz and Stegun's formula 26.2.17, since PostgreSQL 15
     has no erf. It is off by less than 0.0000002. Far in the tail it is 0, where exp() would underflow. -->
<#function two_sided_p z>
  <#local t = "(1 / (1 + 0.2316419 * abs(${z})))">
  <#local polynomial = "0">
  <#list ["1.330274429", "-1.821255978", "1.781477937", "-0.356563782", "0.319381530"] as coefficient>
    <#local polynomial = "${t} * (${coefficient} + ${polynomial})">
  </#list>
  <#return "case when abs(${z}) > 30 then 0 else 2 * exp(-${z} * ${z} / 2) / sqrt(2 * pi()) * ${polynomial} end">
</#function>

<#-- The chi-squared value that chance exceeds once in 1,000 tries: tabulated up to 10 degrees of freedom, and by
     the Wilson-Hilferty approximation beyond. NULL for 0 degrees. -->
<#macro chi_squared_limit degrees>
  <#local spread = sql.safe_divide("2", "9 * (${degrees})")>
        case ${degrees}
  <#list [10.827566, 13.815511, 16.266236, 18.466827, 20.515006, 22.457744, 24.321886, 26.124482, 27.877165, 29.588298] as limit>
            when ${limit?counter} then ${limit}
  </#list>
            else (${degrees}) * power(1 - ${spread} + 3.090232 * sqrt(${spread}), 3)
        end
</#macro>
