<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<!-- A button's onAction is Xlcal and its id, which is its key in xlcal.excel.ribbon.buttons. -->
<customUI xmlns="http://schemas.microsoft.com/office/2009/07/customui">
  <ribbon>
    <tabs>
      <tab id="xlcalTab" label="xlcal">
        <group id="xlcalRanking" label="Rank">
          <button id="Rank" onAction="XlcalRank" label="Rank" size="large" imageMso="SortDialog"
            supertip="Rank the scores in this workbook, as it stands. The result opens as a workbook of its own, and this one is not changed."/>
          <button id="RankFolder" onAction="XlcalRankFolder" label="Rank a folder" size="large" imageMso="FileOpen"
            supertip="Rank all the files in a folder as one panel, such as the score sheets that came back."/>
        </group>
        <group id="xlcalMarks" label="Mark the selected cells">
          <button id="Scores" onAction="XlcalScores" label="Scores" imageMso="NameManager"
            supertip="If Rank reads the wrong cells: select the scores alone, without names or totals, and press this."/>
          <button id="Reviewers" onAction="XlcalReviewers" label="Reviewers" imageMso="NameManager"
            supertip="Select the row or column of the reviewers' names, and press this."/>
          <button id="Submissions" onAction="XlcalSubmissions" label="Submissions" imageMso="NameManager"
            supertip="Select the row or column of the submissions' names, and press this."/>
          <button id="Criteria" onAction="XlcalCriteria" label="Criteria" imageMso="NameManager"
            supertip="With a rubric, select the row or column of the criteria's names, and press this."/>
          <button id="ShowMarks" onAction="XlcalShowMarks" label="Show marks" imageMso="FindDialog"
            supertip="Select the marked cells, and say which is which."/>
          <button id="ClearMarks" onAction="XlcalClearMarks" label="Clear marks" imageMso="Clear"
            supertip="Let Rank find the cells by itself again. No cell is changed."/>
        </group>
        <group id="xlcalResult" label="In a result">
          <button id="Update" onAction="XlcalUpdate" label="Update" size="large" imageMso="Refresh"
            supertip="Work this result out again, with what you typed into Decisions, Reviews and Settings."/>
          <button id="AddReviews" onAction="XlcalAddReviews" label="Add reviews" size="large" imageMso="ImportTextFile"
            supertip="Add a file of late reviews to this result, or merge a co-chair's copy of it."/>
          <button id="Share" onAction="XlcalShare" label="Share" size="large" imageMso="FileSendAsAttachment"
            supertip="Save a copy without the reviewers' names, one for a member with conflicts, or letters to the authors. Nothing is sent."/>
        </group>
        <group id="xlcalPreparing" label="Before the reviews">
          <button id="NewTemplate" onAction="XlcalNewTemplate" label="New template" size="large" imageMso="FileNew"
            supertip="Make a workbook to type scores into, or open an example."/>
          <button id="DealReviews" onAction="XlcalDealReviews" label="Deal reviews" size="large" imageMso="AddressBook"
            supertip="Select the list of reviewers, hold Ctrl and select the list of submissions. Each reviewer gets a score sheet."/>
        </group>
        <group id="xlcalHelp" label="Help">
          <button id="CheckSetUp" onAction="XlcalCheckSetUp" label="Check set-up" size="large" imageMso="Help"
            supertip="Check each link between Excel and xlcal, and say how to mend it."/>
        </group>
      </tab>
    </tabs>
  </ribbon>
</customUI>
