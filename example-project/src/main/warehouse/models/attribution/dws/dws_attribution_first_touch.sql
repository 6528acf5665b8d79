<@credit_by_campaign_name model="first_touch" single_touch=true/>
