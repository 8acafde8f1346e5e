id: simpsons-paradox
field: statistics
concept: "Simpson's paradox"
definition: "Data show Simpson's paradox if and only if they are split into two or more non-overlapping subgroups, a comparison of rates or means (or a trend between two variables) runs strictly in the same direction in every subgroup, and the same comparison on the same measure runs strictly in the opposite direction when those subgroups are pooled. A gap that merely shrinks or vanishes, subgroups that disagree with each other, or a switch to a different measure does not count."
positives:
  - text: "Drug A cures 9 of 10 mild cases and 30 of 100 severe ones. Drug B cures 80 of 100 mild cases and 2 of 10 severe ones; a report compares their overall cure rates."
    why: "A leads 90% to 80% and 30% to 20%, yet trails 39/110 to 82/110."
  - text: "A college has only two departments, and each admits women at a higher rate than men. Across the college, men are admitted at a higher rate than women."
    why: "Both departments favour women and the pooled rate favours men."
  - text: "A firm's staff are all either clerks or engineers. Mean pay rose for clerks and for engineers this year, but mean pay for the whole firm fell."
    why: "Both subgroup means rose and the pooled mean fell."
  - text: "In each of three bird species, longer bills go with deeper bills. On a plot of the same birds that does not mark species, longer bills go with shallower bills."
    why: "A positive trend in every species turns negative when pooled."
  - text: "Courier East has a better on-time rate than West on city jobs, and also on rural jobs. Over the two kinds of job together, West has the better on-time rate."
    why: "East leads in both subgroups and trails when pooled."
negatives:
  - text: "Cream A clears 9 of 10 mild rashes and 60 of 100 severe ones. Cream B clears 5 of 10 mild rashes and 20 of 100 severe ones; a report compares their overall rates."
    why: "A leads in both subgroups and overall, 69/110 to 25/110."
  - text: "A school has only two campuses: girls pass at a higher rate on one and boys on the other. Across the school, boys pass at a higher rate than girls."
    why: "The subgroups disagree with each other."
  - text: "A shop's goods are all either books or toys. Mean price rose for books, for toys and for the whole shop this year, but the number of customers fell."
    why: "Price rises at both levels; customer count is another measure."
  - text: "In each of three fish species, longer fish are heavier. On a plot of the same fish that does not mark species, longer fish are heavier by a much smaller margin."
    why: "The trend weakens and keeps its direction."
  - text: "Airline North has a better on-time rate than South on day flights, and also on night flights. Over the two kinds of flight together, South has cheaper fares."
    why: "The pooled comparison uses a different measure."
near_positives:
  - text: "In a two-game season, Ana made 1 of 1 shots and then 3 of 9. Bea made 7 of 8 and then 3 of 10; the coach compares accuracy per game and for the season."
    why: "Ana leads in both games, yet trails 4/10 to 10/18 for the season."
  - text: "In one race, club A's 6 juniors average 60 seconds and its 2 seniors 40. Club B's 2 juniors average 70 seconds and its 6 seniors 46; a coach compares the clubs' mean times by age group and over all eight runners each."
    why: "A's mean is lower in both groups (60 < 70, 40 < 46) but higher pooled (55 > 52)."
  - text: "Line X spoils 1 of 10 cups and 15 of 30 vases. Line Y spoils 6 of 30 cups and 6 of 10 vases; an inspector compares spoilage rates by product and overall."
    why: "X is lower for both products, yet higher overall, 16/40 to 12/40."
  - text: "A site's visitors each use a phone or a laptop. Page A earns more per visitor than page B on phones and on laptops, but over both devices page B earns more for each visitor it receives."
    why: "The same per-visitor measure reverses when pooled."
near_negatives:
  - text: "In a two-game season, Ana made 1 of 1 shots and then 3 of 9. Bea made 7 of 8 and then 3 of 6; the coach compares accuracy per game and for the season."
    why: "Bea leads game two, 50% to 33%, so the games disagree."
  - text: "In one race, club A's 6 juniors average 60 seconds and its 2 seniors 40. Club B's 2 juniors average 70 seconds and its 6 seniors 50; a coach compares the clubs' mean times by age group and over all eight runners each."
    why: "A's mean is lower in both groups, but the pooled means tie at 55, which is no strict reversal."
  - text: "Line X spoils 1 of 10 cups and 15 of 30 vases. Line Y spoils 6 of 30 cups and 10 of 10 vases; an inspector compares spoilage rates by product and overall."
    why: "X is lower for both products, and the overall rates tie at 16/40."
  - text: "A site's visitors each use a phone or a laptop. Page A earns more per visitor than page B on phones and on laptops, but over both devices page B earns more in total dollars."
    why: "The pooled comparison switches from a mean to a total."
transfer_question:
  - question: "A dog shelter will dismiss trainer Lee, whose dogs are adopted 50% of the time against Kim's 70%. Lee insists she does better with every kind of dog. Plan how to settle this."
    criteria: ["Splits adoption rates by a trait the dogs had on arrival", "Explains how different caseloads could make both claims true", "Compares the trainers on a common mix of dogs before deciding"]
    good_answer: "Classify dogs by age and behaviour at intake and compute each trainer's adoption rate in each class. If Lee gets mostly old or aggressive dogs, she can lead in every class and still trail overall, because her total is weighted toward hard cases. Apply both trainers' class rates to the shelter's overall mix of dogs. Decide on those standardised rates, allowing for small counts."
    empty_answer: "Simpson's paradox reminds us that numbers can surprise even experienced managers. I would meet both trainers, listen respectfully to their perspectives and confirm that the 50% and 70% figures were typed correctly. A fair and transparent process, supported by clear goals and regular feedback, will lead the shelter to the decision that best serves its staff and its animals."
  - question: "A port authority reports that fuel burned per voyage rose this year, while its tug, ferry and dredger divisions, which make up the whole fleet, each report a fall. Plan what to tell the board."
    criteria: ["Explains that more voyages by fuel-hungry vessels can reconcile the reports", "Checks each division's share of voyages in both years", "Separates efficiency from mix using fixed weights"]
    good_answer: "Both reports can be right if a larger share of voyages is now made by the thirstiest vessels. Get voyages and fuel by division for both years and check how the shares moved. Recompute this year's average with last year's shares to isolate efficiency, and attribute the remainder to the change of mix. Show the board both parts."
    empty_answer: "This is a fine moment to tell the board about Simpson's paradox and the richness of fleet data. I would prepare a concise presentation that stresses our commitment to sustainability and praises each division's effort. A new fuel-awareness campaign and quarterly updates will keep everyone aligned and show firm leadership."
compose_question:
  - question: "In a randomised trial, a drug improves recovery overall, yet looks worse than placebo both among patients with low and among those with high blood pressure measured after treatment. Using Simpson's paradox and mediation, plan the analysis."
    criteria: ["Explains the reversal by the drug moving patients into the better-faring pressure group", "Uses the pooled randomised comparison for the total effect", "Treats the split as evidence about pathways that needs further assumptions"]
    good_answer: "The drug probably moves many patients into the pressure group that recovers more often, so the arms have different mixes and the pooled result reverses. Since pressure is a result of treatment, splitting on it removes part of the benefit; report the pooled randomised difference as the total effect. Then run a mediation analysis to probe a harmful direct effect, stating that it assumes no unmeasured common causes of pressure and recovery."
    empty_answer: "Simpson's paradox and mediation are sophisticated ideas that belong in any complete trial report. I would tabulate every result, add clear forest plots and circulate the draft widely among the investigators. Finer detail always brings us closer to the truth, so a rich set of breakdowns will let clinicians appreciate the full complexity of the drug and reach whichever conclusion best suits their own practice."
  - question: "A checkout page was shown to 10% of visitors on weekdays and 50% at the weekend. It beat the old page in both periods but lost overall. Using Simpson's paradox and confidence intervals, plan the launch decision."
    criteria: ["Attributes the reversal to the new page's heavier share of lower-converting weekend traffic", "Combines within-period differences with common weights", "Bases the launch on an interval for that combined difference"]
    good_answer: "The new page drew more of its visitors from the weekend, which must convert worse, and that drags down its pooled rate. Compute the new-minus-old difference in each period and weight the two by normal traffic shares. Add the variances with squared weights to get a 95% interval. Launch if it lies above zero; otherwise keep testing at a constant split to a preset sample size."
    empty_answer: "Simpson's paradox and confidence intervals show why mature teams treat experiments with care. I would gather design, marketing and engineering to review the dashboard and agree on what the brand needs. Once everyone is comfortable, a confident launch with polished messaging and attentive support will give customers the modern checkout experience that they expect."
