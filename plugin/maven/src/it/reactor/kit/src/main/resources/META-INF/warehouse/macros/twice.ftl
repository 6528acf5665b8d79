<#function twice(n)><#return n * 2></#function>
