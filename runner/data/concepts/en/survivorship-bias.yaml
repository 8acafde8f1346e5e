id: survivorship-bias
field: statistics
concept: "Survivorship bias"
definition: "An error of reasoning that occurs if and only if (1) someone draws a conclusion about a whole starting group from just the members that lasted through or passed some filtering process, making no allowance for those eliminated, and (2) elimination is related to the trait that the conclusion is about. It does not occur when the eliminated members are counted, when losses are unrelated to that trait, or when the conclusion is limited to the members that remain."
positives:
  - text: "Of 200 funds launched in 2005, 80 closed after heavy losses. An analyst averages the returns of the other 120 and reports this as the typical return of a fund launched that year."
    why: "Funds were removed for poor returns, yet the rest stand for all launches."
  - text: "A town's flimsy Victorian houses were pulled down long ago. After touring those on its streets today, a writer declares that the town's Victorian builders never put up a weak house."
    why: "Weak houses were removed, and the claim covers all that were built."
  - text: "Members who gain little from a gym usually quit within months. The manager measures the five-year members and advertises their progress as what the average joiner achieves."
    why: "Quitting depends on progress, and stayers stand for all joiners."
  - text: "A nursery's slowest-growing seedlings were thrown out in May. In June the owner measures only the plants on the benches and calls their mean the growth rate of the whole sowing."
    why: "Culling was by growth, the very trait estimated for the whole sowing."
  - text: "Most dull novels of the 1920s went out of print, but the gripping ones sell to this day. From a bookshop's stock, a critic concludes that most novels of that decade were gripping."
    why: "Staying in print depends on quality, and the claim covers the whole decade."
negatives:
  - text: "Of 300 cafes opened in 2010, 140 closed after heavy losses. An analyst obtains the accounts of all 300 and reports their mean as the typical profit of a cafe opened that year."
    why: "The closed cafes are counted."
  - text: "A town's flimsy wooden bridges were pulled down long ago. After testing those in use today, an engineer declares that the bridges she tested do not need any repairs this year."
    why: "The claim is limited to the remaining bridges."
  - text: "A clinic weighs every child enrolled in its nutrition course on a scale that reads two kilos high. The manager advertises the result as the average weight of its children."
    why: "This is measurement error; nobody was filtered out."
  - text: "Short of space, a nursery threw out half its seedlings by lottery in May. In June the owner measures only the plants on the benches to estimate how fast the whole sowing grew."
    why: "Losses by lottery are unrelated to growth."
  - text: "Most dull songs of the 1970s are forgotten, but a library holds every release. From a random draw of its holdings, a critic concludes that most songs of that decade were dull."
    why: "The forgotten songs could be drawn like any others."
near_positives:
  - text: "A depot scraps each pump at its first leak. Finding no leaks among the pumps running today, a clerk writes that none of the pumps the depot ever bought has leaked."
    why: "Leakers were removed, and the claim covers every purchase."
  - text: "A repair shop's quick jobs have been collected, but its slow ones from January sit on the shelf in June. From the shelf's tickets, the owner concludes that January's jobs typically took months."
    why: "The filter keeps the slow jobs, which then stand for all of January's."
  - text: "An archive kept 50 of a village's 900 wills, choosing by the value of the estate and burning the rest. A historian gives the mean estate in the 50 as the mean for all 900."
    why: "Retention depended on the quantity being estimated."
  - text: "An app drops any request slower than 2 seconds, as many are. To state how long users wait per request sent, an engineer averages the timers of every single request that completed."
    why: "Slow requests are eliminated and omitted from a claim about all requests."
near_negatives:
  - text: "A depot scraps each pump at its first leak. Finding no leaks among the pumps running today, a clerk writes that none of the pumps the depot currently operates has leaked."
    why: "The claim covers just the remaining pumps."
  - text: "A repair shop's quick jobs have been collected, but its slow ones from January sit on the shelf in June. From the full intake log, the owner concludes that January's jobs typically took days."
    why: "The full log includes the jobs that left."
  - text: "An archive kept 50 of a village's 900 wills, choosing by slips drawn blindly from a shaken urn and burning the rest. A historian gives the mean estate in the 50 as the mean for all 900."
    why: "Retention was random and so unrelated to estate value."
  - text: "An app drops any request slower than 2 seconds, as many are. To state how long users wait per request sent, an engineer averages the timers of every single request that began."
    why: "Dropped requests also began, so their waits are counted."
transfer_question:
  - question: "A museum has 60 medieval shields, nearly all richly painted, and wants a label saying that the ordinary soldier carried a painted shield. Plan how to check the label."
    criteria: ["Explains that ornate shields were likelier to be preserved than plain ones", "Names a source of evidence about shields that did not reach collections", "Says how the label should depend on that evidence"]
    good_answer: "Painted shields were likely kept as heirlooms while plain ones wore out or were burned, so the 60 may misrepresent what was carried. Trace how each was preserved, then consult armoury inventories and purchase accounts, which list shields whatever their later fate. Keep the label if those records show ordinary issue was painted; otherwise say just that most shields in this collection are painted."
    empty_answer: "Survivorship bias is a central concern in any serious museum project. I would have all 60 shields photographed in high resolution and their pigments carefully catalogued. A thorough and critical approach of this kind brings real rigour to the gallery and gives visitors a vivid, memorable and authoritative picture of the medieval world and its remarkable craftsmanship."
  - question: "A mountain rescue charity interviewed 40 hikers who walked out after getting lost, and 32 had followed a stream. It wants to print this as advice. Plan what to do first."
    criteria: ["Notes that stream followers who died or needed rescue are absent from the interviews", "Proposes records that cover those hikers' routes", "Compares the rate of safe outcomes between followers and others before advising"]
    good_answer: "The interviews omit people who followed a stream and then died or became trapped. Collect rescue logs, coroners' reports and GPS tracks for all lost hikers in the same area and years, and code what each did. Compare the share who ended up safe among stream followers, those who stayed put and the rest, in similar terrain. Print the advice only if followers did better."
    empty_answer: "With survivorship bias in mind, the charity should treat its findings with professional care. I would transcribe the 40 interviews, choose the most striking quotations and have a designer turn them into a clear waterproof leaflet. Real experience is the most persuasive teacher, and a well-timed launch before the walking season will take the message to the widest audience."
compose_question:
  - question: "A trading rule was backtested over 20 years on the companies in today's stock index, and is the best of 500 rules tried. Using survivorship bias and multiple comparisons, plan a trustworthy test."
    criteria: ["Rebuilds the stock list as of each date, including delisted firms and their losses", "Accounts for 500 tries by a correction or an untouched holdout", "Repeats the rule selection on the rebuilt data"]
    good_answer: "Rebuild index membership as it stood on each date, with bankrupt and delisted firms and their final losses. Rerun all 500 rules on those data, since the old winner may have exploited the missing failures. Compare the new best with the distribution of the best of 500 under a no-skill bootstrap. Then freeze it and test it once on a period that played no part in the choice."
    empty_answer: "Survivorship bias and multiple comparisons are both well known to quantitative investors, and each deserves respect. I would present the winning rule with clear charts, annual returns and a concise account of its economic logic. Twenty years is a substantial record, and disciplined execution with strong governance will turn this promising research into lasting value."
  - question: "A tutoring firm enrolled the 100 lowest scorers on an exam. The 55 who finished its course gained 12 points on a retest. Using survivorship bias and regression to the mean, plan how to find the course's real effect."
    criteria: ["Seeks retest scores for the 45 leavers, who may have improved less", "Explains that the lowest scorers would tend to rise without tutoring", "Compares everyone enrolled with equally low untutored scorers"]
    good_answer: "Retest the 45 who left, since pupils making little progress may have been the ones to quit. Expect some gain anyway, because the lowest scores partly reflect bad luck that will not repeat. For the next intake, randomise equally low scorers to tutoring or a waiting list and retest everyone, finished or not. The difference between the two full groups estimates the effect of offering the course."
    empty_answer: "Survivorship bias and regression to the mean together offer a powerful lens on educational results. I would invite the 55 graduates to describe which lessons they valued most and ask tutors to document their best practices. Combining these insights with the 12-point gain yields a rounded, credible account of the course, which the firm can use to refine its teaching and reassure parents."
