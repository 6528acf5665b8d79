<@credit_by_campaign_name model="last_touch" single_touch=true/>
