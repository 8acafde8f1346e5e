id: stratified-sampling
field: statistics
concept: "Stratified sampling"
definition: "A sampling design is stratified sampling if and only if (1) before selection the whole target population is divided into two or more non-overlapping groups that together cover it, and (2) a separate random sample of units is drawn from within every one of those groups. The groups and sampling fractions may be of unequal size. Randomly choosing some of the groups, filling group quotas by non-random choice, or grouping after a single draw does not count."
positives:
  - text: "To survey its pupils, a school makes one list per year level. A computer picks 20 names at random from each of the lists."
    why: "Every year level gets its own random draw."
  - text: "An auditor sorts all invoices into those under $1,000 and the rest. She draws 30 by lottery from the first pile but 90 by lottery from the second."
    why: "Both piles are sampled randomly; unequal numbers are allowed."
  - text: "A forester tags every tree in a wood as oak, pine or other. With no time to measure them all, he uses random numbers to choose 15 trees of each tag."
    why: "The tags partition the wood and each is randomly sampled."
  - text: "A factory keeps the output of its three shifts in separate bins. To check the day's output, an inspector tests only 10 randomly chosen parts from each bin."
    why: "Each shift's output is sampled at random."
  - text: "A pollster splits the national register by province of residence, then runs a lottery in each province to select one voter in every thousand."
    why: "Provinces partition the register and each has a draw."
negatives:
  - text: "To survey its pupils, a school makes one list per class. A computer picks 4 of the 20 lists at random, and each child on them is interviewed."
    why: "Some whole groups are chosen: cluster sampling."
  - text: "An auditor sorts all receipts into those under $500 and the rest. She takes the 30 newest from the first pile but the 90 largest from the second."
    why: "Selection within the piles is not random."
  - text: "A vet tags every sheep on a farm with a serial number. With no time to weigh them all, he uses random numbers to choose 45 from the entire flock."
    why: "There is a single draw with no groups."
  - text: "A bakery keeps the loaves from its three ovens on separate racks. To check the day's output, an inspector tests only 10 randomly chosen loaves from the first rack."
    why: "Two of the groups are never sampled."
  - text: "A pollster runs one lottery over the national register to select one voter in every thousand, then splits the results by province of residence."
    why: "Grouping follows a single draw."
near_positives:
  - text: "To study a 12-carriage train's passengers, all seated, a researcher rolls dice in each carriage to pick 2 of its occupants at random."
    why: "Carriages look like clusters, yet each one is sampled within."
  - text: "To taste-test a sack of 990 red and 10 green sweets, a child separates the colours, shakes each in a bag and takes 5 from each bag with her eyes shut tight."
    why: "Both colours get a random draw, however disproportionate."
  - text: "A club with members of all ages from 18 to 70 wants their views. It draws 25 names by lot from those under 40 and 25 from those aged 40 and over."
    why: "The two bands cover everyone without overlap."
  - text: "A librarian has one card for each of her books. She deals all the cards into fiction and non-fiction piles, shuffles each pile, takes the top 10 of each, and checks the books on those 20 cards."
    why: "All the cards are divided first, and each pile then gets its own shuffle and draw."
near_negatives:
  - text: "To study a 12-carriage train's passengers, all seated, a researcher rolls dice in each of three carriages to pick 2 of its occupants at random."
    why: "Nine carriages are never sampled."
  - text: "To taste-test a sack of 990 red and 10 green sweets, a child separates the colours, shakes each in a bag and takes the 5 biggest from each bag."
    why: "Choosing the biggest is not random."
  - text: "A club with members of all ages from 18 to 70 wants their views. It draws 25 names by lot from those under 40 and 25 from those aged 30 or over."
    why: "Members in their thirties fall in both groups."
  - text: "A librarian has one card for each of her books. She shuffles all the cards, takes the top 20, deals them into fiction and non-fiction piles of 10 each, and checks the books on those 20 cards."
    why: "One draw of twenty is grouped afterwards."
transfer_question:
  - question: "A cathedral has 9,000 roof tiles on sheltered slopes, 900 on windward slopes and 100 around the chimneys. There is money to test 150. Plan how to estimate the total number cracked."
    criteria: ["Allocates tests to all three areas", "Chooses tiles at random within each area", "Scales each area's rate by its tile count to get the total"]
    good_answer: "Number the tiles in each area, since cracking probably differs between them. Test 100 sheltered, 35 windward and 15 chimney tiles, chosen by random numbers rather than ease of reach. Multiply the three cracked shares by 9,000, 900 and 100 and add them. A plain average of the 150 would overweight the small areas."
    empty_answer: "Stratified sampling is the gold standard for surveying a historic building. I would engage a reputable roofer, wait for dry weather and have the tiles tested with properly calibrated equipment. Careful photographs and a well-organised report will give the chapter a dependable figure and a sound basis for its appeal."
  - question: "An archive holds 50,000 hours of radio: 90% in the national language, 9% in a regional one and 1% in an endangered one. Staff can check 300 one-hour tapes and need the damage rate for each language and overall. Plan the check."
    criteria: ["Gives the rare languages more than a proportional share of checks", "Draws tapes at random within every language", "Weights the overall rate by the languages' true shares"]
    good_answer: "A proportional draw would give just three endangered-language tapes, too few for a rate. Split the catalogue by language and draw 140, 80 and 80 tapes at random from the three lists. Report each language's rate with its interval. For the overall rate, weight them by 0.90, 0.09 and 0.01."
    empty_answer: "Stratified sampling brings scientific discipline to a precious collection like this. I would service the playback machines, train staff to recognise damage and log every finding in a shared database. Steady work and consistent standards will yield figures that honour the archive's linguistic heritage."
compose_question:
  - question: "A hospital wants mean job satisfaction from 400 of its 3,000 day and 500 night staff. Last year 70% of day staff and 20% of night staff replied. Using stratified sampling and non-response bias, plan the survey."
    criteria: ["Draws randomly within each shift, with extra night staff", "Weights shift means by 3,000 and 500", "Follows up non-responders because weighting cannot fix differences within a shift"]
    good_answer: "Draw 250 day and 150 night staff at random from the two rosters, so that enough night replies arrive. Weight the shift means by 3,000 and 500. That corrects the mix, but silent night staff may be unhappier than those who reply. Offer paid time on shift to answer, pursue a random subset of non-responders and use their answers to adjust each mean."
    empty_answer: "Stratified sampling and non-response bias are both essential to a modern staff survey. I would write a short, friendly questionnaire, give it a recognisable logo and post it on the intranet until 400 answers arrive. Sharing the average promptly will show that leaders are listening and foster a culture in which every colleague feels valued."
  - question: "A fraud model flags 1,000 of a million payments. Investigators can check 600 payments. Using stratified sampling together with precision and recall, plan how to evaluate the model."
    criteria: ["Samples randomly from both flagged and unflagged payments", "Estimates precision from the flagged sample", "Estimates recall by scaling fraud found to the groups' true sizes"]
    good_answer: "Draw at random 150 flagged payments, 250 unflagged ones with high scores and 200 from the remainder. The fraud share among the 150 estimates precision. Multiply each group's fraud share by its full size; recall is the estimated flagged fraud divided by the sum over all three. Give intervals, since a single fraud in the huge low-score group moves recall sharply."
    empty_answer: "Stratified sampling, precision and recall form the backbone of responsible model evaluation. I would give investigators the 600 most interesting payments, supply a clear checklist and hold weekly meetings to discuss what they find. Summarising these lessons in a single quality score will give management a trustworthy view of the model and a clear path to improvement."
